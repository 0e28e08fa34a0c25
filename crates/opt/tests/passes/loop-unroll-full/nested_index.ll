; RUN: loop-unroll-full,simplifycfg -unroll-threshold=0
; Neither counter makes the index a constant alone, but the two together do.
define void @tile(ptr %out) {
entry:
  %tile = alloca [16 x i8], align 4     ; CHECK-NOT: phi
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  %row = shl i64 %i, 3
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %offset = add i64 %row, %j
  %element = getelementptr i8, ptr %tile, i64 %offset
  store i32 0, ptr %element
  %j.next = add i64 %j, 4
  %more.columns = icmp ult i64 %j.next, 8
  br i1 %more.columns, label %columns, label %row.end
row.end:
  %i.next = add i64 %i, 1
  %more.rows = icmp ult i64 %i.next, 2
  br i1 %more.rows, label %rows, label %done
done:
  ret void
}
