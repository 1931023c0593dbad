#pragma once
#include <clang/AST/ASTConsumer.h>
#include <memory>

// It must see each declaration before code is generated for it.
std::unique_ptr<clang::ASTConsumer> makeCastMender();
