; RUN: globaldce

; CHECK-NOT: unused
; CHECK: @exported_variable =
; CHECK-NOT: unused
@unused_import = external addrspace(1) global i32
@exported_variable = addrspace(1) global i32 0
@unused_weak_variable = linkonce_odr addrspace(3) global i32 undef

; CHECK: declare void @needed_import
; CHECK-NOT: unused
declare void @unused_declaration()
declare void @needed_import()

define linkonce_odr void @unused_weak() {
  ret void
}

define linkonce_odr void @called_weak() {
  call void @needed_import() ; CHECK: call void @needed_import()
  ret void
}

define void @exported() {
  call void @called_weak() ; CHECK: call void @called_weak()
  call void @called_weak()
  ret void
}
