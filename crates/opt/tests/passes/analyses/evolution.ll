; RUN: print<scalar-evolution>,print<loop-dependence>,print<block-frequency>
define void @shift(ptr addrspace(1) %a, i64 %stride) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 3, %entry ], [ %next, %loop ]
  %bytes = shl nsw i64 %i, 2
  %from = getelementptr inbounds i8, ptr addrspace(1) %a, i64 %bytes
  %x = load i32, ptr addrspace(1) %from, align 4
  %to = getelementptr inbounds i8, ptr addrspace(1) %from, i64 -8
  store i32 %x, ptr addrspace(1) %to, align 4
  %far = mul i64 %i, %stride
  %square = mul i64 %i, %i
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 13
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: %from = {{.*}} ; {%a + 12, +, 4}
; CHECK: %far = {{.*}} ; {3*%stride, +, %stride}
; CHECK-NEXT: %square = mul i64 %i, %i{{$}}
; CHECK: leaves in iteration 10
; CHECK: meets %from at distance 2
; CHECK: %loop runs 10.00 times, 90% to %loop, 10% to %done
; CHECK: %done runs 1.00 times
