; RUN: gvn -gvn-pre=false -memdep-block-scan-limit=1
; RUN: gvn -gvn-pressure-limit=1 -memdep-block-scan-limit=1
; RUN: gvn -gvn-max-iterations=0

define i32 @no_partial_redundancy_elimination(i1 %c, i32 %x) {
  br i1 %c, label %has, label %lacks
has:
  %a = mul i32 %x, %x
  call void @use(i32 %a)
  br label %join
lacks:
  br label %join
join:
  %b = mul i32 %x, %x         ; CHECK: %b = mul
  ret i32 %b
}

define i32 @too_far_to_look(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  store i32 3, ptr %q
  %a = load i32, ptr %p       ; CHECK: %a = load
  ret i32 %a
}

declare void @use(i32)
