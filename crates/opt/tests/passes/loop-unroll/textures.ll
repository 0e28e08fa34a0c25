; RUN: loop-unroll
; Nine fetches are enough in flight, so ptxas is told to leave the loop alone.
; CHECK: llvm.loop.unroll.disable
define ptx_kernel void @fetches(i64 %texture) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %t0 = call float asm sideeffect "tex.1d.v4.f32.s32 {$0, _, _, _}, [$1, {$2}];", "=f,l,r"(i64 %texture, i32 %i)
  %t1 = call float asm sideeffect "tex.1d.v4.f32.s32 {$0, _, _, _}, [$1, {$2}];", "=f,l,r"(i64 %texture, i32 %i)
  %t2 = call float asm sideeffect "tex.1d.v4.f32.s32 {$0, _, _, _}, [$1, {$2}];", "=f,l,r"(i64 %texture, i32 %i)
  %t3 = call float asm sideeffect "tex.1d.v4.f32.s32 {$0, _, _, _}, [$1, {$2}];", "=f,l,r"(i64 %texture, i32 %i)
  %t4 = call float asm sideeffect "tex.1d.v4.f32.s32 {$0, _, _, _}, [$1, {$2}];", "=f,l,r"(i64 %texture, i32 %i)
  %t5 = call float asm sideeffect "tex.1d.v4.f32.s32 {$0, _, _, _}, [$1, {$2}];", "=f,l,r"(i64 %texture, i32 %i)
  %t6 = call float asm sideeffect "tex.1d.v4.f32.s32 {$0, _, _, _}, [$1, {$2}];", "=f,l,r"(i64 %texture, i32 %i)
  %t7 = call float asm sideeffect "tex.1d.v4.f32.s32 {$0, _, _, _}, [$1, {$2}];", "=f,l,r"(i64 %texture, i32 %i)
  %t8 = call float asm sideeffect "tex.1d.v4.f32.s32 {$0, _, _, _}, [$1, {$2}];", "=f,l,r"(i64 %texture, i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
