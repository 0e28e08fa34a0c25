//! The standard pipeline. Each `-O` level runs those passes of this one list that the registry
//! allows at that level. A pass that has nothing new to see is skipped, so repeats cost little.

pub(super) const STANDARD: &str = "
    nvvm-reflect
    globaldce

    # Into SSA form. Small, clean bodies are cheaper to copy, and their cost is judged better.
    sroa, simplifycfg, instcombine

    # Inlining ends the escape of the variables that were passed by reference.
    bottom-up(inline, if-changed(sroa, simplifycfg, instcombine), tailcallelim)
    always-inline
    globaldce

    # Kernels' struct arguments that are written become allocas here.
    infer-address-spaces, sroa, instcombine, simplifycfg

    # The calls that are left: recursive, `__noinline__`, or through pointers that are now known.
    globalopt, ipsccp
    bottom-up(inline, if-changed(sroa, simplifycfg, instcombine), function-attrs)
    argpromotion, if-changed(sroa, instcombine)
    infer-callee-spaces, deadargelim, globaldce
    infer-address-spaces

    sccp, instcombine, reassociate, bdce, adce, simplifycfg

    # Full unrolling makes indices constant, which turns local arrays into registers, and may give
    # the loops inside constant trip counts in their turn.
    loop-unroll-full, if-changed(simplifycfg, instcombine, sroa, instcombine,
        loop-unroll-full, if-changed(simplifycfg, instcombine, sroa, instcombine,
            loop-unroll-full, if-changed(simplifycfg, instcombine, sroa, instcombine)),
        infer-address-spaces)

    # The loops that are left. Rotation comes first, since a body that is sure to run can be hoisted from.
    loop-rotate, licm, indvars, loop-deletion, simple-loop-unswitch, simplifycfg, instcombine
    loop-unroll, if-changed(simplifycfg, instcombine)

    # Addresses, once unrolling has shown which lie together.
    separate-const-offset-from-gep, loop-reduce, slsr, nary-reassociate

    # For the hardware. These hide what the code means, so they come last.
    narrow, div-rem-pairs, divide-by-constant
    load-store-vectorizer, slp-vectorizer
    simplifycfg, instcombine
    dce, merge-allocas
    lower-switch, sink, codegenprepare
    globaldce
";
