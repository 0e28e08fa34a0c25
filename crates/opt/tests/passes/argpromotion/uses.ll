; RUN: argpromotion

define internal i32 @reads_before_it_writes(ptr %p, ptr %out) noinline {
  %v = load i32, ptr %p ; CHECK-NOT: load
  store i32 0, ptr %out
  ret i32 %v
}

define internal i32 @rule_4_writes_before_it_reads(ptr %p, ptr %out) noinline {
  store i32 0, ptr %out
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  ret i32 %v
}

define internal i32 @own_copy(ptr byval([2 x i32]) align 4 %p, ptr %out) noinline {
  store i32 0, ptr %out
  %v = load i32, ptr %p ; CHECK-NOT: load
  ret i32 %v
}

define internal i32 @rule_5_volatile(ptr %p) noinline {
  %v = load volatile i32, ptr %p ; CHECK: %v = load volatile i32, ptr %p
  ret i32 %v
}

define internal i32 @indexed(ptr %p, i64 %i) noinline {
  %element = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %element ; CHECK: %v = load i32, ptr %element
  ret i32 %v
}

define internal i32 @misaligned(ptr %p) noinline {
  %v = load i32, ptr %p, align 1 ; CHECK: %v = load i32, ptr %p, align 1
  ret i32 %v
}

define internal <2 x i32> @vector(ptr %p) noinline {
  %v = load <2 x i32>, ptr %p ; CHECK: %v = load <2 x i32>, ptr %p
  ret <2 x i32> %v
}

define ptx_kernel void @kernel(ptr %p, ptr %out, i64 %i) {
  %a = call i32 @reads_before_it_writes(ptr %p, ptr %out) ; CHECK: @reads_before_it_writes(ptr %out, i32
  %b = call i32 @rule_4_writes_before_it_reads(ptr %p, ptr %out)
  %c = call i32 @own_copy(ptr byval([2 x i32]) align 4 %p, ptr %out) ; CHECK: @own_copy(ptr %out, i32
  %d = call i32 @rule_5_volatile(ptr %p)
  %e = call i32 @indexed(ptr %p, i64 %i)
  %f = call i32 @misaligned(ptr %p)
  %g = call <2 x i32> @vector(ptr %p)
  ret void
}
