/* loader/classfile/code.c: the Code attribute and the tables inside it (JVMS 4.7.3, 4.7.12 to 4.7.14).
 * The instructions themselves are left to the verifier. */
#include "loader/classfile/parser.h"

#define VARIABLE_ROW_SIZE 10

static bool parse_handlers(Parser *parser, Method *method)
{
    method->handler_count = take_count(parser, 8);
    if (method->handler_count == 0)
        return !parser->failed;
    ExceptionHandler *rows = scratch_array(&parser->file->scratch, ExceptionHandler, method->handler_count);
    method->handlers = rows;
    for (ExceptionHandler *row = rows; row < rows + method->handler_count; row++) {
        row->start = take_u2(parser);
        row->end = take_u2(parser);
        row->handler = take_u2(parser);
        row->catch_type = take_u2(parser);
        if (row->start >= row->end || row->end > method->bytecode_length)
            return reject(parser, "Illegal exception table range");
        if (row->handler >= method->bytecode_length)
            return reject(parser, "Illegal exception table handler");
        if (row->catch_type != 0 && tag_at(parser, row->catch_type) != CONSTANT_CLASS)
            return reject(parser, "Catch type in exception table has bad constant type");
    }
    return true;
}

static bool parse_line_numbers(Parser *parser, const Method *method, uint32_t length)
{
    unsigned count = take_u2(parser);
    if (length != 2 + 4 * count)
        return reject(parser, "LineNumberTable attribute has wrong length");
    const uint8_t *rows = take(parser, 4 * count);
    for (unsigned i = 0; rows != NULL && i < count; i++) {
        if (read_u2(rows + 4 * i) >= method->bytecode_length)
            return reject(parser, "Invalid pc in LineNumberTable");
    }
    return rows != NULL;
}

static bool check_variable(Parser *parser, const Method *method, const uint8_t *row, bool generic,
                           const char *table)
{
    unsigned start = read_u2(row), length = read_u2(row + 2), slot = read_u2(row + 8);
    unsigned name = read_u2(row + 4), descriptor = read_u2(row + 6);
    if (start >= method->bytecode_length)
        return reject(parser, "Invalid start_pc %u in %s", start, table);
    if (start + length > method->bytecode_length)
        return reject(parser, "Invalid length %u in %s", length, table);
    if (tag_at(parser, name) != CONSTANT_UTF8)
        return reject(parser, "Name index %u in %s has bad constant type", name, table);
    if (tag_at(parser, descriptor) != CONSTANT_UTF8)
        return reject(parser, "Signature index %u in %s has bad constant type", descriptor, table);
    if (!check_field_name(parser, name) || (!generic && !check_field_descriptor(parser, name, descriptor)))
        return false;
    unsigned size = generic ? 1 : type_slots(type_of_letter(utf8_at(parser, descriptor)->text[0]));
    return slot + size <= method->max_locals || reject(parser, "Invalid index %u in %s", slot, table);
}

/* Returns the number of rows. */
static unsigned parse_variables(Parser *parser, const Method *method, const Attributes *walk)
{
    bool generic = walk->kind == ATTRIBUTE_LocalVariableTypeTable;
    const char *table = generic ? "LocalVariableTypeTable" : "LocalVariableTable";
    unsigned count = take_u2(parser);
    if (walk->length != 2 + VARIABLE_ROW_SIZE * count)
        reject(parser, "%s has wrong length", table);
    const uint8_t *rows = take(parser, VARIABLE_ROW_SIZE * count);
    for (unsigned i = 0; i < count && !parser->failed; i++)
        check_variable(parser, method, rows + VARIABLE_ROW_SIZE * i, generic, table);
    return count;
}

/* Adds each variable of the tables of one kind to `seen`. Those of a generic table must be in `declared`. */
static bool collect_variables(Parser *parser, const Method *method, AttributeKind kind, KeySet *seen,
                              const KeySet *declared)
{
    const uint8_t *at = method->code_attributes + 2;
    for (unsigned left = read_u2(method->code_attributes); left > 0; left--) {
        const uint8_t *end = at + 6 + read_u4(at + 2);
        bool wanted = parser->facts[read_u2(at)].attribute == kind;
        for (const uint8_t *row = at + 6; wanted && end - row >= VARIABLE_ROW_SIZE;
             row += VARIABLE_ROW_SIZE) {
            unsigned name = read_u2(row + 6);
            uint64_t key = (uint64_t)read_u4(row + 2) << 32 | name << 16 | read_u2(row + 10);
            const char *text = utf8_at(parser, name)->text;
            if (declared != NULL && *key_set_place(declared, key) == 0)
                return reject_as(parser, "LVTT entry for '%s' in class file %s does not match any LVT entry",
                                 text, parser->name);
            if (!key_set_add(seen, key))
                return reject(parser, "Duplicated LocalVariable%sTable attribute entry for '%s'",
                              declared != NULL ? "Type" : "", text);
        }
        at = end;
    }
    return true;
}

/* No variable is listed twice, and each with a generic type is listed with a plain one too. */
static bool check_variables_agree(Parser *parser, const Method *method, size_t count, size_t generic_count)
{
    if (count == 0 || count + generic_count == 1 || parser->version < 49)
        return true;
    KeySet declared = key_set_new(parser, count), generic = key_set_new(parser, generic_count);
    return collect_variables(parser, method, ATTRIBUTE_LocalVariableTable, &declared, NULL) &&
           (generic_count == 0 ||
            collect_variables(parser, method, ATTRIBUTE_LocalVariableTypeTable, &generic, &declared));
}

bool parse_code(Parser *parser, Method *method, uint32_t length)
{
    const uint8_t *start = parser->at;
    method->max_stack = take_u2(parser);
    method->max_locals = take_u2(parser);
    uint32_t code_length = take_u4(parser);
    if (method->argument_slots > method->max_locals)
        return reject(parser, "Arguments can't fit into locals");
    if (code_length == 0 || code_length > UINT16_MAX)
        return reject(parser, "Invalid method Code length %u", code_length);
    method->bytecode_length = (uint16_t)code_length;
    method->bytecode = take(parser, code_length);
    if (!parse_handlers(parser, method))
        return false;

    Attributes walk = attributes_begin(parser, IN_CODE);
    method->code_attributes = walk.table;
    if (!parser->checked) {
        parser->at = start;
        return take(parser, length) != NULL;
    }
    size_t variables = 0, generic_variables = 0;
    while (attributes_next(parser, &walk)) {
        if (walk.kind == ATTRIBUTE_LineNumberTable)
            parse_line_numbers(parser, method, walk.length);
        else if (walk.kind == ATTRIBUTE_LocalVariableTable)
            variables += parse_variables(parser, method, &walk);
        else
            generic_variables += parse_variables(parser, method, &walk);
    }
    if (parser->failed || length != (size_t)(parser->at - start))
        return reject(parser, "Code segment has wrong length");
    return check_variables_agree(parser, method, variables, generic_variables);
}
