//! The standard pipeline. Each `-O` level runs those passes of this one list that the registry
//! allows at that level. A pass that has nothing new to see is skipped, so repeats cost little.
//! One marked `?` seldom finds anything at its place, and runs only where it is [likely](super) to.

pub(super) const STANDARD: &str = "
    nvvm-reflect
    globaldce

    # Into SSA form. Small, clean bodies are cheaper to copy, and their cost is judged better.
    sroa, early-cse, simplifycfg, instcombine

    # Inlining ends the escape of the variables that were passed by reference.
    inline-single-calls
    bottom-up(inline, sroa, simplifycfg?, instcombine, tailcallelim)
    always-inline
    globaldce

    # Kernels' struct arguments that are written become allocas here.
    infer-address-spaces, sroa, if-changed(instcombine), simplifycfg

    # The calls that are left: recursive, `__noinline__`, or through pointers that are now known.
    globalopt, ipsccp
    bottom-up(inline, if-changed(sroa, simplifycfg, instcombine), function-attrs)
    argpromotion, if-changed(sroa, instcombine)
    infer-callee-spaces, deadargelim, globaldce
    infer-address-spaces

    # Value numbering 1. Ranges come next, once a test and its repeat name the same values.
    gvn?, if-changed(sroa, if-changed(instcombine))
    sccp?, instcombine?, jump-threading, cvp, reassociate

    # Value numbering 2 sees through loops, and merges the arms of branches.
    newgvn?, gvn-hoist, gvn-sink
    cvp?, jump-threading, if-changed(cvp)
    dse?, bdce?, adce?, simplifycfg, instcombine

    # Tests that always pass are gone by now, and no loop has been copied yet.
    check-barriers

    # Full unrolling makes indices constant, which turns local arrays into registers, and may give
    # the loops inside constant trip counts in their turn.
    loop-unroll-full, if-changed(simplifycfg, instcombine, sroa, instcombine,
        loop-unroll-full, if-changed(simplifycfg, instcombine, sroa, instcombine,
            loop-unroll-full, if-changed(simplifycfg, instcombine, sroa, instcombine)),
        infer-address-spaces)

    # What is still in local memory will stay there. Any earlier, this would split up wide copies.
    memcpyopt, if-changed(dse, sroa, instcombine, gvn)

    # The loops that are left. Rotation comes first, since a body that is sure to run can be hoisted from.
    loop-rotate, licm, if-changed(gvn), indvars, loop-deletion, simple-loop-unswitch, simplifycfg?, instcombine?
    loop-unroll-and-jam, loop-vectorize
    loop-unroll, if-changed(simplifycfg, instcombine, sroa, if-changed(instcombine, infer-address-spaces))

    # Value numbering 3, for what unrolling has laid side by side.
    gvn?, cvp?, dse?, mark-read-only?, speculative-execution

    # Addresses, once unrolling has shown which lie together.
    separate-const-offset-from-gep, loop-reduce, slsr, nary-reassociate

    # For the hardware. These hide what the code means, so they come last.
    narrow, div-rem-pairs, divide-by-constant
    load-store-vectorizer, slp-vectorizer
    early-cse, simplifycfg, instcombine
    dce, merge-allocas
    lower-switch, sink, rematerialize, postpone, codegenprepare, mark-uniform
    globaldce
";
