; RUN: sm_75
; CHECK: .version 7.0
define float @tied_accumulator_needs_no_move(float %sum, float %x) {
  ; CHECK-NOT: mov.
  %once = call float asm "add.f32 $0, $0, $1;", "=f,f,0"(float %x, float %sum)      ; CHECK: add.f32 %f1, %f1, %f2;
  %twice = call float asm "add.f32 $0, $0, ${1};", "=f,f,0"(float %x, float %once)  ; CHECK: add.f32 %f1, %f1, %f2;
  ret float %twice
}

define i8 @other_kinds_of_register(float %x) {
  ; CHECK: mov.b32 %r1, %f1;
  %r = call i8 asm "$$done: tanh.approx.f32 $0, $1; // $2", "=r,r,n"(float %x, i32 -3)   ; CHECK: $done: tanh.approx.f32 %r2, %r1; // -3
  ret i8 %r                                                                              ; CHECK: cvt.u16.u32
}
