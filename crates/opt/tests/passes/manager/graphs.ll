; RUN: dot-cfg,dot-dom,print<call-graph>
; CHECK: digraph "f" {
; CHECK: block0 [label="{{%?}}entry:\l  br i1 %c
; CHECK: block0 -> block1 [label="true"];
; CHECK: block1 -> block2
; CHECK: digraph "f" {
; CHECK-NOT: block1 -> block2
; CHECK: block0 -> block2
define void @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  ret void
}
