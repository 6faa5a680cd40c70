/* core/jdk/field_accessors.h: the classes behind java.lang.reflect.Field, where it uses method handles. */
#pragma once

#define FIELD_ACCESSOR(kind) "jdk/internal/reflect/MethodHandle" kind "FieldAccessorImpl"

/* Each kind of accessor, with the names and the descriptor of the two methods that use its handles. */
#define FIELD_ACCESSOR_KINDS(KIND)                                 \
    KIND(TYPE_BOOLEAN, "Boolean", "getBoolean", "setBoolean", "Z") \
    KIND(TYPE_BYTE, "Byte", "getByte", "setByte", "B")             \
    KIND(TYPE_CHAR, "Character", "getChar", "setChar", "C")        \
    KIND(TYPE_SHORT, "Short", "getShort", "setShort", "S")         \
    KIND(TYPE_INT, "Integer", "getInt", "setInt", "I")             \
    KIND(TYPE_LONG, "Long", "getLong", "setLong", "J")             \
    KIND(TYPE_FLOAT, "Float", "getFloat", "setFloat", "F")         \
    KIND(TYPE_DOUBLE, "Double", "getDouble", "setDouble", "D")     \
    KIND(TYPE_REFERENCE, "Object", "get", "set", "Ljava/lang/Object;")
