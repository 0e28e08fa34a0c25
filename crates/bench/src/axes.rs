//! The ways in which an input can be large, each with a program that is large in that way alone.

pub struct Axis {
    pub name: &'static str,
    /// The size in a large but ordinary file.
    pub usual_size: usize,
    pub generate: fn(usize) -> String,
}

const fn axis(name: &'static str, usual_size: usize, generate: fn(usize) -> String) -> Axis {
    Axis {
        name,
        usual_size,
        generate,
    }
}

pub const AXES: &[Axis] = &[
    axis("statements in a block", 200, statements),
    axis("statements in a loop", 200, statements_in_loop),
    axis("blocks in a function", 50, blocks),
    axis("blocks in a ladder", 50, ladder),
    axis("blocks that repeat a test", 50, repeated_tests),
    axis("early exits in a function", 20, early_exits),
    axis("early exits from a loop", 50, loop_exits),
    axis("exits past destructors", 20, exits_past_destructors),
    axis("loops in a function", 10, loops),
    axis("live variables", 30, live_variables),
    axis("values that leave a loop", 30, leaving_values),
    axis("phis in a block", 30, phis),
    axis("switch cases", 50, switch_cases),
    axis("switch cases that fall", 50, falling_cases),
    axis("switch cases with locals", 50, cases_with_variables),
    axis("kernels in a file", 20, kernels),
    axis("template instances", 50, template_instances),
    axis("macro expansions", 200, macro_expansions),
    axis("initialiser elements", 2000, initialiser_elements),
    axis("unrolled iterations", 64, unrolled_iterations),
];

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn kernel(body: &str) -> String {
    format!(
        "__global__ void large(const int* in, int* out, int n) {{\nint x = in[threadIdx.x];\n{body}out[threadIdx.x] = x;\n}}\n"
    )
}

fn statements(count: usize) -> String {
    kernel(&each(count, |index| {
        format!("x = x * 3 + in[threadIdx.x + {index}]; out[{index}] = x;")
    }))
}

fn in_loop(body: &str) -> String {
    kernel(&format!("for (int i = 0; i < n; i++) {{\n{body}}}\n"))
}

fn statements_in_loop(count: usize) -> String {
    in_loop(&each(count, |index| {
        format!("x = x * 3 + in[i + {index}]; out[i * n + {index}] = x;")
    }))
}

fn blocks(count: usize) -> String {
    kernel(&each(count, |index| {
        format!("if (in[{index}] > x) out[{index}] = x; else x += in[x & 255];")
    }))
}

/// Each label can be reached from every test up to its own, so written-out frontiers are quadratic.
fn ladder(count: usize) -> String {
    let tests = each(count, |index| {
        format!("if (in[{index}] > x) goto rung{index}; x += in[x];")
    });
    kernel(&(tests + &each(count, |index| format!("rung{index}: out[{index}] = x++;"))))
}

fn repeated_tests(count: usize) -> String {
    kernel(&each(count, |index| {
        format!(
            "if (n > {}) {{ out[{index}] = x; x += in[{index}]; }}",
            index % 4
        )
    }))
}

fn loop_exits(count: usize) -> String {
    in_loop(&each(count, |index| {
        let exit = ["break", "continue"][index % 2];
        format!("if (in[i + {index}] > x) {exit}; x += in[x & 255];")
    }))
}

fn early_exits(count: usize) -> String {
    kernel(&each(count, |index| {
        format!("if (in[{index}] == x) return; out[{index}] = x++;")
    }))
}

fn loops(count: usize) -> String {
    kernel(&each(count, |index| {
        format!("for (int i = 0; i < n; i++) x += in[i * n + {index}];")
    }))
}

fn exits_past_destructors(count: usize) -> String {
    let guard = "struct Guard { int* count; __device__ ~Guard() { ++*count; } };\n";
    let steps = each(count, |index| {
        format!("Guard g{index}{{out + {index}}}; if (in[{index}] > x) break;")
    });
    guard.to_owned() + &kernel(&format!("do {{\n{steps}}} while (false);\n"))
}

/// Each variable is live across all the branches after its own.
fn live_variables(count: usize) -> String {
    let choices = each(count, |index| {
        format!("int v{index} = 0; if (in[{index}] > x) v{index} = in[x + {index}];")
    });
    kernel(&(choices + &each(count, |index| format!("x = x * 3 + v{index};"))))
}

/// Between the two exits and each use lie the branches of all the uses before it.
fn leaving_values(count: usize) -> String {
    let declarations = each(count, |index| format!("int v{index} = 0;"));
    let updates = each(count, |index| format!("v{index} += in[i + {index}];"));
    let exits = "if (in[i] == x) { out[0] = 1; break; }\nif (i == n) { out[i] = 2; break; }\n";
    let uses = each(count, |index| {
        format!("if (in[{index}] > x) out[{index}] = v{index};")
    });
    kernel(&format!(
        "{declarations}for (int i = 0;; i++) {{\n{updates}{exits}}}\n{uses}"
    ))
}

fn phis(count: usize) -> String {
    let declarations = each(count, |index| format!("int v{index} = in[{index}];"));
    let updates = each(count, |index| {
        format!("v{index} = v{index} * 3 + v{};", (index + 1) % count)
    });
    let uses = each(count, |index| format!("out[{index}] = v{index};"));
    kernel(&format!(
        "{declarations}for (int i = 0; i < n; i++) {{\n{updates}}}\n{uses}"
    ))
}

fn switch_cases(count: usize) -> String {
    kernel(&format!(
        "switch (x) {{\n{}}}\n",
        each(count, |index| format!(
            "case {}: x = in[{index}] + {index}; break;",
            index * 3
        ))
    ))
}

fn falling_cases(count: usize) -> String {
    let cases = each(count, |index| {
        format!("case {index}: x = x * 3 + in[{index}];")
    });
    kernel(&format!("switch (x) {{\n{cases}}}\n"))
}

fn cases_with_variables(count: usize) -> String {
    let cases = each(count, |index| {
        format!("case {index}: {{ int v = in[{index}]; if (v > n) v = in[v]; x += v; break; }}")
    });
    kernel(&format!("switch (x) {{\n{cases}}}\n"))
}

fn kernels(count: usize) -> String {
    each(count, |index| {
        kernel(&format!(
            "for (int i = 0; i < n; i++) x += in[i] * {index};\n"
        ))
        .replace("large", &format!("kernel{index}"))
    })
}

fn template_instances(count: usize) -> String {
    let template = "template <int N> struct Step { static __device__ int apply(int x) { return x * N + (x >> 3); } };\n";
    template.to_owned()
        + &kernel(&each(count, |index| {
            format!("x = Step<{index}>::apply(x);")
        }))
}

fn macro_expansions(count: usize) -> String {
    let macros = "#define MIX(a, b) ((a) * 5 ^ (b))\n#define ROUND(k) x = MIX(MIX(x, k), n);\n";
    macros.to_owned() + &kernel(&each(count, |index| format!("ROUND({index})")))
}

fn initialiser_elements(count: usize) -> String {
    format!(
        "__device__ int table[] = {{\n{}}};\n{}",
        each(count, |index| format!("{},", index * 7)),
        kernel("x = table[x];\n")
    )
}

fn unrolled_iterations(count: usize) -> String {
    kernel(&format!(
        "#pragma unroll\nfor (int i = 0; i < {count}; i++) {{ x += in[threadIdx.x + i * n]; out[i] = x; }}\n"
    ))
}
