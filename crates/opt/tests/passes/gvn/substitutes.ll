; RUN: gvn
declare void @ints(i32, i32)
declare void @global_pointers(ptr addrspace(1), ptr addrspace(1))
declare void @bools(i1, i1)
declare void @pointers(ptr, ptr)

define void @older_value_stands_in(i32 %x, i32 %y, i32 %z) {
  %square = mul i32 %z, %z
  %same = icmp eq i32 %x, %square
  br i1 %same, label %equal, label %done
equal:
  call void @ints(i32 %square, i32 %y) ; CHECK: @ints(i32 %x, i32 %y)
  br label %done
done:
  call void @ints(i32 %square, i32 %x) ; CHECK: @ints(i32 %square, i32 %x)
  ret void
}

@variable = addrspace(1) global i32 0
define void @only_null_stands_in_for_a_pointer(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %is_null = icmp eq ptr addrspace(1) %p, null
  %is_variable = icmp eq ptr addrspace(1) %q, @variable
  %both = and i1 %is_null, %is_variable
  br i1 %both, label %known, label %done
known:
  call void @global_pointers(ptr addrspace(1) %p, ptr addrspace(1) %q) ; CHECK: @global_pointers(ptr addrspace(1) null, ptr addrspace(1) %q)
  br label %done
done:
  ret void
}

define void @false_or_tells_of_both_sides(i1 %a, i1 %b) {
  %either = or i1 %a, %b
  br i1 %either, label %some, label %none
none:
  call void @bools(i1 %a, i1 %b) ; CHECK: @bools(i1 false, i1 false)
  ret void
some:
  call void @bools(i1 %a, i1 %b) ; CHECK: @bools(i1 %a, i1 %b)
  ret void
}

define void @offsets(ptr %p, i64 %i) {
  %four = getelementptr i8, ptr %p, i64 4
  %twelve = getelementptr i8, ptr %four, i64 8 ; CHECK: %twelve = getelementptr i8, ptr %p, i64 12
  %indexed = getelementptr i8, ptr %four, i64 %i ; CHECK: %indexed = getelementptr i8, ptr %four, i64 %i
  call void @pointers(ptr %twelve, ptr %indexed)
  ret void
}
