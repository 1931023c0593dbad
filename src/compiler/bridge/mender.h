// The base of what changes Clang's syntax tree before code is made from it.
#pragma once
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

struct Mender : clang::ASTConsumer, clang::DynamicRecursiveASTVisitor {
    clang::ASTContext *context = nullptr;

    void Initialize(clang::ASTContext &given) override
    {
        context = &given;
    }

    void mend(clang::Decl *declaration)
    {
        if (!context->getDiagnostics().hasUnrecoverableErrorOccurred())
            TraverseDecl(declaration);
    }

    bool refuse(const clang::Expr &expression, const char *error) const
    {
        clang::DiagnosticsEngine &diagnostics = context->getDiagnostics();
        diagnostics.Report(expression.getExprLoc(),
                           diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
            << error;
        return false;
    }
};
