; RUN: cvp

define void @unsigned_where_guarded(i32 %i) {
  %large = icmp sgt i32 %i, 7
  br i1 %large, label %guarded, label %unguarded
guarded:
  %row = sdiv i32 %i, 24      ; CHECK: %row = udiv i32 %i, 24
  %column = srem i32 %i, 24   ; CHECK: %column = urem i32 %i, 24
  %half = ashr i32 %i, 1      ; CHECK: %half = lshr i32 %i, 1
  %wide = sext i32 %i to i64  ; CHECK: %wide = zext nneg i32 %i
  %less = add i32 %i, -1      ; CHECK: %less = add nsw i32
  %more = add i32 %i, 1       ; CHECK: %more = add nuw i32
  ret void
unguarded:
  %other = sdiv i32 %i, 24    ; CHECK: %other = sdiv i32 %i, 24
  %signed = sext i32 %i to i64 ; CHECK: %signed = sext
  ret void
}

define i64 @narrows(i32 %x, i32 %y) {
  %wide_x = zext i32 %x to i64
  %wide_y = zext i32 %y to i64
  %quotient = udiv i64 %wide_x, %wide_y ; CHECK: udiv i32
  ret i64 %quotient
}

define i64 @least_int_over_minus_one_needs_64_bits(i32 %x, i32 %y) {
  %wide_x = sext i32 %x to i64
  %wide_y = sext i32 %y to i64
  %quotient = sdiv i64 %wide_x, %wide_y ; CHECK: sdiv i64
  ret i64 %quotient
}

define i32 @mask_remainder_and_minimum_do_nothing() {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %masked = and i32 %lane, 31
  %remainder = urem i32 %masked, 32
  %least = call i32 @llvm.smin.i32(i32 %remainder, i32 40)
  %needed = and i32 %least, 15 ; CHECK: %needed = and i32 %lane, 15
  ret i32 %needed
}

define void @counters(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %wraps = phi i32 [ 0, %entry ], [ %wraps.next, %loop ]
  %halved = phi i32 [ 128, %entry ], [ %halved.next, %loop ]
  %a = sdiv i32 %i, 3         ; CHECK: %a = udiv
  %b = sdiv i32 %wraps, 3     ; CHECK: %b = sdiv
  %i.next = add nsw i32 %i, 1
  %wraps.next = add i32 %wraps, 3
  %halved.next = sdiv i32 %halved, 2 ; CHECK: %halved.next = udiv
  br label %loop
}

define void @sign_is_known(ptr %p, i8 %byte, i32 %any) {
  %small = zext i8 %byte to i32
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %both = icmp slt i32 %small, %tid  ; CHECK: %both = icmp ult
  %one = icmp slt i32 %any, %tid     ; CHECK: %one = icmp slt
  store i1 %both, ptr %p
  store i1 %one, ptr %p
  %needless = call i32 @llvm.abs.i32(i32 %small, i1 false)
  %needed = call i32 @llvm.abs.i32(i32 %any, i1 false)
  store i32 %needless, ptr %p        ; CHECK: store i32 %small
  store i32 %needed, ptr %p          ; CHECK: store i32 %needed
  ret void
}
