; RUN: lower-switch
; Consecutive cases with one target take one comparison, and phis learn of the new edges.
define i32 @classify(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 3, label %small i32 4, label %small i32 5, label %small i32 9, label %nine ]
  ; CHECK: sub i32 %x, 3
  ; CHECK-NEXT: icmp ule i32 {{.*}}, 2
  ; CHECK: icmp eq i32 %x, 9
small:
  br label %done
nine:
  br label %done
done:
  %kind = phi i32 [ 0, %entry ], [ 1, %small ], [ 2, %nine ]   ; CHECK: [ 0, %switch.test ]
  ret i32 %kind
}
