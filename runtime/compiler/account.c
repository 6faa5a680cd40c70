/* runtime/compiler/account.c: comparing a graph's allocations and locks before and after it is optimised.
 *
 * One that went with unreachable code is in neither list, since escape analysis had no part in that. */
#include "runtime/compiler/account.h"

static void note(Account *account, const IrNode *node)
{
    bool allocates =
        node->operation == IR_NEW || node->operation == IR_NEW_ARRAY || node->operation == IR_BOX;
    if (allocates || node->operation == IR_MONITOR_ENTER)
        vector_push(&account->decisions,
                    (Decision){node, node->origin, allocates ? node->klass : NULL, false});
}

static void note_all(Account *account, const IrGraph *graph)
{
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (const IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next)
            note(account, node);
    }
}

void account_open(Account *account, IrGraph *graph)
{
    ir_order_blocks(graph);
    note_all(account, graph);
}

void account_close(Account *account, const IrGraph *graph)
{
    size_t kept = 0;
    for (size_t index = 0; index < account->decisions.count; index++) {
        Decision decision = account->decisions.items[index];
        const IrNode *instead = decision.node->replacement;
        decision.is_removed = instead != NULL && (decision.klass == NULL || instead->operation == IR_VIRTUAL);
        if (decision.is_removed)
            account->decisions.items[kept++] = decision;
    }
    account->decisions.count = kept;
    note_all(account, graph);
}
