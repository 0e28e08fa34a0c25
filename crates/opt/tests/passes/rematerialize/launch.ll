; RUN: rematerialize -remat-position
define ptx_kernel void @each_block_reads_its_own(ptr %p, i1 %c) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()   ; CHECK: sreg.tid.x
  store i32 %t, ptr %p, align 4
  br i1 %c, label %then, label %done
then:                                              ; CHECK: then:
  store volatile i32 %t, ptr %p, align 4           ; CHECK-NEXT: sreg.tid.x
  store volatile i32 %t, ptr %p, align 4           ; CHECK-NOT: sreg.tid.x
  br label %done
done:
  ret void
}

; A size is an operand for free; the thread's index would be read in every iteration.
define ptx_kernel void @only_sizes_enter_loops(ptr %p) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()   ; CHECK: sreg.tid.x
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  br label %loop
loop:                                              ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %t, ptr %p, align 4           ; CHECK-NOT: sreg.tid.x
  %next = add i32 %i, %n                           ; CHECK: sreg.ntid.x
  %more = icmp slt i32 %next, 4096
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @the_clock_moves_on(ptr %p, i1 %c) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.clock()   ; CHECK: sreg.clock
  br i1 %c, label %then, label %done
then:                                              ; CHECK: then:
  store i32 %t, ptr %p, align 4                    ; CHECK-NEXT: store i32 %t
  br label %done
done:
  ret void
}
