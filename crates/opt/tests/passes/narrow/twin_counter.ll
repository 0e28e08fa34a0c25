; RUN: narrow
define void @twin(ptr %p, i32 %start, i64 %n) {
entry:
  %first = sext i32 %start to i64
  br label %loop                                           ; CHECK: %i = phi i32
loop:                                                      ; CHECK-NOT: phi
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]        ; CHECK: sext i32 %i to i64
  %wide = phi i64 [ %first, %entry ], [ %wider, %loop ]
  store volatile i64 %wide, ptr %p, align 8
  %next = add i32 %i, 32
  %wider = sext i32 %next to i64
  %more = icmp ult i64 %wider, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @starts_elsewhere(ptr %p, i32 %start, i64 %n) {
entry:
  %first = sext i32 %start to i64
  br label %loop                                           ; CHECK: phi i32
loop:                                                      ; CHECK: phi i32
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = phi i64 [ %first, %entry ], [ %wider, %loop ]
  store volatile i64 %wide, ptr %p, align 8
  %next = add i32 %i, 32
  %wider = sext i32 %next to i64
  %more = icmp ult i64 %wider, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
