target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i8] undef, align 4
@dynamic = external addrspace(3) global [0 x i8], align 16
@table = addrspace(4) externally_initialized global <{ [2 x i8], [62 x i8] }> <{ [2 x i8] c"a\0A", [62 x i8] zeroinitializer }>, align 4
@links = weak_odr addrspace(1) constant <{ ptr, ptr }> <{ ptr @pair, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 4) }>, align 8
@counter = addrspace(1) externally_initialized global [4 x i8] zeroinitializer, align 4 "warpcc.managed"

declare signext i8 @outside(i16 zeroext, ptr byval([12 x i8]) align 4) convergent

define internal { i32, float } @pair(i32 %a) noinline nosync willreturn memory(none) {
entry:
  %0 = sitofp i32 %a to float
  %results = insertvalue { i32, float } poison, i32 %a, 0
  %results.1 = insertvalue { i32, float } %results, float %0, 1
  ret { i32, float } %results.1
}

define ptx_kernel void @kernel(ptr noalias readonly captures(none) %in, ptr %"odd name", i32 %n) convergent "nvvm.maxntid"="256" "denormal-fp-math-f32"="preserve-sign" {
entry:
  %slot = alloca [16 x i8], align 16
  call void @llvm.lifetime.start.p0(ptr %slot)
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext nneg i32 %tid to i64
  %address = getelementptr inbounds i8, ptr %in, i64 %wide
  %x = load float, ptr %address, align 4, !invariant.load !0, !alias.scope !3
  %lanes = load volatile <2 x half>, ptr addrspace(3) @tile, align 4
  %lane = extractelement <2 x half> %lanes, i32 1
  %swapped = insertelement <2 x half> zeroinitializer, half 0xH3C00, i32 0
  %y = fmul contract float %x, 0x3FB99999A0000000
  %z = call contract float @llvm.fma.f32(float %x, float 0.5, float 0x7FF4000000000000)
  %less = fcmp ult float %y, -0.0
  %unset = freeze i32 poison
  %picked = select i1 %less, i32 %unset, i32 -1
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %slot, ptr align 4 %in, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr align 16 %slot, i8 0, i64 8, i1 false)
  %old = atomicrmw uinc_wrap ptr addrspace(1) @counter, i32 7 syncscope("device") monotonic
  %exchanged = cmpxchg ptr %"odd name", i32 0, i32 1 acq_rel acquire
  %succeeded = extractvalue { i32, i1 } %exchanged, 1
  store atomic i32 %old, ptr %"odd name" syncscope("block") release, align 4, !noalias !3
  fence seq_cst
  %both = call { i32, float } @pair(i32 %n)
  %small = call signext i8 %in(i16 zeroext 3, ptr byval([12 x i8]) align 4 %slot)
  %voted = call i32 asm sideeffect "vote.sync.ballot.b32 $0, 1, $1;\0A", "=r,r,~{memory}"(i32 -1) convergent
  switch i32 %n, label %done [ i32 1, label %loop i32 2, label %loop ]

loop:
  %i = phi i32 [ 0, %entry ], [ 0, %entry ], [ %next, %loop ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !warpcc.uniform !0, !warpcc.loop !4

done:
  ret void, !warpcc.location !7

never:
  unreachable
}

declare void @llvm.lifetime.start.p0(ptr)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare float @llvm.fma.f32(float, float, float)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

!0 = !{}
!1 = !{!"restrict"}
!2 = !{!"restrict.0", !1}
!3 = !{!2}
!4 = !{!"llvm.loop.unroll.count", i32 4}
!5 = !{!"a.cu"}
!6 = !{!5, i32 9, i32 2, i32 0}
!7 = !{!5, i32 3, i32 5, i32 7, !6}
