/* lab/jdk_rules.c: looking up lab/jdk_rules.def. */
#include "lab/jdk_rules.h"

#include "lab/lab.h"

static const struct Rule {
    RuleKind kind;
    const char *holder, *member;
} rules[] = {
#define RULE(kind, holder, member, reason) {RULE_##kind, holder, member},
#include "lab/jdk_rules.def"
};

static bool matches(const char *pattern, const char *name)
{
    if (pattern[0] == '*')
        return true;
    while (*pattern != '\0' && *pattern == *name) {
        pattern++;
        name++;
    }
    return *pattern == '*' ? strchr(name, '/') == NULL : *pattern == *name;
}

bool jdk_rule_applies(RuleKind kind, const Class *holder, const Symbol *member)
{
    if (!lab_is_jdk_class(holder))
        return false;
    for (const struct Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (rule->kind == kind && matches(rule->member, member->text) &&
            matches(rule->holder, holder->name->text))
            return true;
    }
    return false;
}
