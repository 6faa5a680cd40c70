/* runtime/interpreter/fusion.c: matching instructions against superinstructions.def, through a trie. */
#include "runtime/interpreter/fusion.h"

#include "runtime/interpreter/interpreter.h"

#include <pthread.h>

#define END_OF_SEQUENCE UINT16_MAX

static const uint16_t sequences[] = {
#define STEP(name, source) FORM(OP_##name, FROM_##source),
#define FUSED(id, steps) steps END_OF_SEQUENCE,
#include "runtime/interpreter/superinstructions.def"
};

/* An edge of the trie. The node that it leads to is named by the edge's place in `edges`, after the forms. */
typedef struct Edge {
    uint32_t key;  /* The node that it leaves and the form that it matches; 0 if unused. */
    uint16_t form; /* The superinstruction that ends here, or 0. */
} Edge;

#define EDGE_BITS 12
static Edge edges[1 << EDGE_BITS];

_Static_assert(COUNT_OF(sequences) - 2 * SUPERINSTRUCTION_COUNT < COUNT_OF(edges), "the trie must fit");

/* Returns the edge, or the unused place where it belongs. */
static Edge *find_edge(uint32_t node, uint32_t form, uint32_t *key)
{
    *key = (node + 1) << 16 | form;
    uint32_t index = (*key * 0x9e3779b1U) >> (32 - EDGE_BITS);
    while (edges[index].key != 0 && edges[index].key != *key)
        index = (index + 1) % COUNT_OF(edges);
    return &edges[index];
}

static uint32_t node_after(const Edge *edge)
{
    return FORM_COUNT + (uint32_t)(edge - edges);
}

static void build_trie(void)
{
    const uint16_t *next = sequences;
    for (unsigned id = 0; id < SUPERINSTRUCTION_COUNT; id++, next++) {
        uint32_t node = *next++, key;
        do {
            Edge *edge = find_edge(node, *next++, &key);
            edge->key = key;
            node = node_after(edge);
        } while (*next != END_OF_SEQUENCE);
        edges[node - FORM_COUNT].form = (uint16_t)(FORM_COUNT + id);
    }
}

static uint32_t form_at(const Code *code, const Instruction *pc)
{
    const InstructionInfo *info = code_info(code, pc);
    return FORM(info->operation, info->source);
}

static uint32_t longest_form(const Code *code, const Instruction *pc)
{
    static pthread_once_t trie_built = PTHREAD_ONCE_INIT;
    pthread_once(&trie_built, build_trie);
    uint32_t node = form_at(code, pc), longest = node, key;
    for (;;) {
        Operation operation = code_info(code, pc)->operation;
        if (operation_has(operation, ENDS_RUN | IS_CALL | UNFUSABLE))
            return longest;
        pc = operation == OP_goto ? instruction_address(pc) : pc + 1;
        const Edge *edge = find_edge(node, form_at(code, pc), &key);
        if (edge->key == 0)
            return longest;
        if (edge->form != 0)
            longest = edge->form;
        node = node_after(edge);
    }
}

void fusion_apply(Code *code, uint32_t first, uint32_t last)
{
    for (Instruction *pc = code->instructions + first; pc <= code->instructions + last; pc++) {
        int32_t handler = unfused_handler(code_info(code, pc));
        if (code->tallies != NULL)
            handler = handlers.tally;
        else if (code->tier == TIER_OPTIMIZED)
            handler = handlers.of_form[longest_form(code, pc)];
        store_release(&pc->handler, handler);
    }
}

void fusion_undo(Code *code)
{
    for (uint32_t index = 0; index < code->count; index++)
        store_release(&code->instructions[index].handler, unfused_handler(&code->info[index]));
}
