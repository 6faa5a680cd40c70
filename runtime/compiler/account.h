/* runtime/compiler/account.h: what the optimiser made of a method's allocations and locks, for a tool. */
#pragma once

#include "runtime/compiler/ir/ir.h"

typedef struct Decision {
    const IrNode *node; /* An allocation or a MONITOR_ENTER. */
    Origin origin;
    const Class *klass; /* NULL for a lock. */
    bool is_removed;
} Decision;

typedef struct Account {
    int64_t start_nanos;        /* On the monotonic clock. */
    VECTOR(Decision) decisions; /* The caller frees the items. */
} Account;

/* Call these before and after optimising. */
void account_open(Account *account, IrGraph *graph);
void account_close(Account *account, const IrGraph *graph);
