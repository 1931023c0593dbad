/* For the bridge alone, in C++. */
#pragma once
#include <clang/AST/ASTConsumer.h>
#include <memory>

/* Must see each declaration before the code generator does. */
std::unique_ptr<clang::ASTConsumer> makeSwizzleMender();
