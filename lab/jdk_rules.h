/* lab/jdk_rules.h: looking up lab/jdk_rules.def. */
#pragma once

#include "core/class.h"

typedef enum RuleKind { RULE_QUIET, RULE_HEARD, RULE_RACY_FIELD, RULE_RACY_CODE, RULE_STRONG } RuleKind;

bool jdk_rule_applies(RuleKind kind, const Class *holder, const Symbol *member);
