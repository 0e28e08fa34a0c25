; RUN: loop-vectorize

define ptx_kernel void @update_in_place(ptr addrspace(1) %data, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds float, ptr addrspace(1) %data, i32 %i
  %x = load float, ptr addrspace(1) %element ; CHECK: load <4 x float>
  %y = fadd float %x, %x
  store float %y, ptr addrspace(1) %element ; CHECK: store <4 x float>
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @store_then_load(ptr addrspace(1) %data, i32 %n) {
  ; CHECK-NOT: <4 x
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds float, ptr addrspace(1) %data, i32 %i
  store float 1.0, ptr addrspace(1) %element
  %x = load float, ptr addrspace(1) %element
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @rule_5_gaps(ptr addrspace(1) %data, i32 %n) {
  ; CHECK-NOT: <4 x
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds double, ptr addrspace(1) %data, i32 %i
  store float 1.0, ptr addrspace(1) %element
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @rule_5_volatile(ptr addrspace(1) %data, i32 %n) {
  ; CHECK-NOT: <4 x
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds float, ptr addrspace(1) %data, i32 %i
  store volatile float 1.0, ptr addrspace(1) %element
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @rules_1_and_3_barrier(ptr addrspace(1) %data, i32 %n) {
  ; CHECK-NOT: <4 x
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds float, ptr addrspace(1) %data, i32 %i
  store float 1.0, ptr addrspace(1) %element
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
