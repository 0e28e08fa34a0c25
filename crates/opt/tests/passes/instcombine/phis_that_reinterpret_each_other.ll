; RUN: instcombine
; Each phi takes the other's bits. They end up with one type, and do not trade types for ever.
; CHECK: define void @swap_bits
define void @swap_bits(ptr %p, i1 %again) {
entry:
  br label %loop
loop:
  ; CHECK: %number = phi i32 [ 1065353216, %entry ], [ %bits, %loop ]
  ; CHECK: %bits = phi i32 [ 7, %entry ], [ %number, %loop ]
  ; CHECK: bitcast i32 %number to float
  ; CHECK-NOT: bitcast
  %number = phi float [ 1.0, %entry ], [ %as_number, %loop ]
  %bits = phi i32 [ 7, %entry ], [ %as_bits, %loop ]
  %as_bits = bitcast float %number to i32
  %as_number = bitcast i32 %bits to float
  store volatile float %number, ptr %p
  store volatile i32 %bits, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void ; CHECK: ret void
}
