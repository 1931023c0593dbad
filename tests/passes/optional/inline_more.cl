// A tuned variant inlines all kept calls if they fit its budget, and else those in a loop that do.
// RUN: weftc --tuned --only inline-more --print-after inline-more --kernel fits %s | FileCheck %s --check-prefix=FITS --implicit-check-not=@own.
// RUN: weftc --tuned --only inline-more --print-after inline-more --kernel hot %s | FileCheck %s --check-prefix=HOT
// RUN: weftc --tuned --only inline-more --print-after inline-more --kernel too_hot %s | FileCheck %s --check-prefix=TOO-HOT

#define FOUR(x) x x x x

__attribute__((noinline)) uint large(uint x)
{
    FOUR(FOUR(FOUR(FOUR(x = x * x + 1;))))
    return x;
}

// FITS: define void @fits.kernel
kernel void fits(global uint *p)
{
    FOUR(*p = large(*p);)
}

// HOT-COUNT-16: call i32 @own.large(
// HOT-NOT: call i32 @own.large(
kernel void hot(global uint *p, int n)
{
    FOUR(FOUR(*p = large(*p);))
    for (int i = 0; i < n; i++)
        *p = large(large(*p));
}

// TOO-HOT-COUNT-32: call i32 @own.large(
kernel void too_hot(global uint *p, int n)
{
    for (int i = 0; i < n; i++) {
        FOUR(FOUR(*p = large(large(*p));))
    }
}

typedef struct {
    uint length, sum;
} state;

__attribute__((noinline)) void update(state *s, uint x)
{
    if (s->length % 64) {
        FOUR(x = large(x);)
    }
    s->sum += x;
    s->length += 64;
}

// RUN: weftc --tuned --only inline-more --print-after inline-more --kernel folds %s | FileCheck %s --check-prefix=FOLDS --implicit-check-not=@own.
// FOLDS: define void @folds.kernel
kernel void folds(global uint *p, int n)
{
    for (int i = 0; i < n; i++) {
        state s = {0, 0};
        FOUR(FOUR(update(&s, p[i]);))
        p[i] = s.sum;
    }
}

// RUN: weftc --tuned --only inline-more --print-after inline-more --kernel does_not_fold %s | FileCheck %s --check-prefix=DOES-NOT-FOLD
// DOES-NOT-FOLD-COUNT-64: call i32 @own.large(
kernel void does_not_fold(global uint *p, int n)
{
    for (int i = 0; i < n; i++) {
        state s = {p[i], 0};
        FOUR(FOUR(update(&s, p[i]);))
        p[i] = s.sum;
    }
}
