; RUN: loop-vectorize
define ptx_kernel void @apart(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i64 %n) {
entry:
  ; CHECK: and i32 {{.*}}, 15
  ; CHECK: load <4 x float>
  ; CHECK: store <4 x float>
  ; CHECK: remainder:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bytes = shl nsw i64 %i, 2
  %from = getelementptr inbounds i8, ptr addrspace(1) %in, i64 %bytes
  %to = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %bytes
  %x = load float, ptr addrspace(1) %from, align 4
  store float %x, ptr addrspace(1) %to, align 4
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; `out` may be `in + 1`.
define ptx_kernel void @may_overlap(ptr addrspace(1)  %in, ptr addrspace(1)  %out, i64 %n) {
entry:
  ; CHECK-NOT: <4 x
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bytes = shl nsw i64 %i, 2
  %from = getelementptr inbounds i8, ptr addrspace(1) %in, i64 %bytes
  %to = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %bytes
  %x = load float, ptr addrspace(1) %from, align 4
  store float %x, ptr addrspace(1) %to, align 4
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
