; RUN: sink
; The sum would keep two values alive in place of one, so only the extension moves.
define void @only_if_it_frees_registers(i32 %a, i32 %b, i32 %c, i1 %wanted, ptr %p) {
entry:
  %sum = add i32 %a, %b           ; CHECK: %sum = add
  %wide = sext i32 %c to i64      ; CHECK-NEXT: br label
  br label %header
header:
  %again = load volatile i1, ptr %p
  br i1 %again, label %header, label %later
later:
  br i1 %wanted, label %use, label %done
use:
  store i32 %sum, ptr %p
  store i64 %wide, ptr %p         ; CHECK: %wide = sext
  br label %done
done:
  ret void
}

define void @a_load_passes_no_store(ptr addrspace(1) %p, ptr addrspace(1) %q, i1 %wanted) {
entry:
  %before = load i32, ptr addrspace(1) %p   ; CHECK: %before = load
  store i32 0, ptr addrspace(1) %q
  %after = load i32, ptr addrspace(1) %p
  br i1 %wanted, label %use, label %done    ; CHECK: br i1
use:
  %sum = add i32 %before, %after            ; CHECK: %after = load
  store i32 %sum, ptr addrspace(1) %q
  br label %done
done:
  ret void
}
