/* How the library asks the vectorizer to fold the lanes of a vector. */
#pragma once

enum vector_operation {
    VECTOR_ADD,
    VECTOR_MUL,
    VECTOR_MIN, /* signed, or fmin */
    VECTOR_MAX,
    VECTOR_UNSIGNED_MIN,
    VECTOR_UNSIGNED_MAX,
    VECTOR_AND,
    VECTOR_OR,
    VECTOR_XOR,
};
