; RUN: loop-reduce -loop-reduce-min-saving=0
; Two rows that lie some way apart get a pointer each, and no stride between them.
define void @unrelated_rows(ptr %a, i64 %first, i64 %second) {
entry:
  br label %loop                                     ; CHECK: phi ptr
loop:                                                ; CHECK: phi ptr
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %first, %i
  %from = getelementptr float, ptr %a, i64 %j
  %x = load float, ptr %from, align 4
  %k = add i64 %second, %i
  %to = getelementptr float, ptr %a, i64 %k
  store float %x, ptr %to, align 4
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, 4096
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Two copies of an unrolled loop share one, and the second address is made just before its access.
define void @copies(ptr %a, i64 %n) {
entry:
  br label %loop                                     ; CHECK: phi ptr
loop:                                                ; CHECK-NOT: phi ptr
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]       ; CHECK: load float
  %from = getelementptr float, ptr %a, i64 %i        ; CHECK-NEXT: getelementptr
  %x = load float, ptr %from, align 4                ; CHECK-NEXT: store float
  %k = add i64 %i, %n
  %to = getelementptr float, ptr %a, i64 %k
  store float %x, ptr %to, align 4
  %twice = add i64 %i, %n
  %next = add i64 %twice, %n
  %more = icmp slt i64 %next, 4096
  br i1 %more, label %loop, label %done
done:
  ret void
}
