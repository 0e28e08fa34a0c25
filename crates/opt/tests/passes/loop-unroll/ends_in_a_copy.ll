; RUN: loop-unroll,simplifycfg,dce -unroll-max-count=4
; Seven iterations end in the third of four copies, which alone keeps its test.
define void @float_counter(ptr %p) {
entry:
  br label %loop                                     ; CHECK: store volatile
loop:                                                ; CHECK-NOT: fcmp
  %x = phi float [ -3.0, %entry ], [ %next, %loop ]  ; CHECK: store volatile
  store volatile float %x, ptr %p, align 4           ; CHECK-NOT: fcmp
  %next = fadd float %x, 1.0                         ; CHECK: store volatile
  %more = fcmp ole float %next, 3.0                  ; CHECK: fcmp
  br i1 %more, label %loop, label %done              ; CHECK: store volatile
done:                                                ; CHECK-NOT: fcmp
  ret void
}

define void @float_counter_with_unknown_end(ptr %p, float %end) {
entry:
  br label %loop                                     ; CHECK: store volatile
loop:                                                ; CHECK-NOT: store volatile
  %x = phi float [ -3.0, %entry ], [ %next, %loop ]
  store volatile float %x, ptr %p, align 4
  %next = fadd float %x, 1.0
  %more = fcmp ole float %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
