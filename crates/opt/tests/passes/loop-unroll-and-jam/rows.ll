; RUN: loop-unroll-and-jam,indvars,gvn,dce
define ptx_kernel void @shares_the_load(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i64 %n) {
entry:
  ; CHECK: load i64
  ; CHECK-NEXT: mul i64
  ; CHECK-NOT: load
  ; CHECK: mul i64
  ; CHECK: store i64
  ; CHECK: store i64
  ; CHECK: remainder:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %after ]
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %sum = phi i64 [ %i, %outer ], [ %more, %inner ]
  %from = getelementptr inbounds i8, ptr addrspace(1) %in, i64 %k
  %x = load i64, ptr addrspace(1) %from, align 8
  %more = mul i64 %sum, %x
  %k.next = add nsw i64 %k, 8
  %again = icmp slt i64 %k.next, 800
  br i1 %again, label %inner, label %after
after:
  %to = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %i
  store i64 %more, ptr addrspace(1) %to, align 8
  %i.next = add nsw i64 %i, 8
  %rows = icmp slt i64 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret void
}

; The first row may be stored where the second one reads.
define ptx_kernel void @may_overlap(ptr addrspace(1)  %in, ptr addrspace(1)  %out, i64 %n) {
entry:
  ; CHECK-NOT: remainder
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %after ]
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %sum = phi i64 [ %i, %outer ], [ %more, %inner ]
  %from = getelementptr inbounds i8, ptr addrspace(1) %in, i64 %k
  %x = load i64, ptr addrspace(1) %from, align 8
  %more = mul i64 %sum, %x
  %k.next = add nsw i64 %k, 8
  %again = icmp slt i64 %k.next, 800
  br i1 %again, label %inner, label %after
after:
  %to = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %i
  store i64 %more, ptr addrspace(1) %to, align 8
  %i.next = add nsw i64 %i, 8
  %rows = icmp slt i64 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret void
}
