; chunked_bag_is_no_pool.c as LLVM 23 optimizes it: an element is only [16 x i8].
; infer
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define nonnull ptr @add(ptr %0) {
  %2 = load ptr, ptr %0, align 8, !tbaa !9
  %3 = icmp eq ptr %2, null
  br i1 %3, label %8, label %4

4:
  %5 = getelementptr inbounds i8, ptr %2, i64 8
  %6 = load i32, ptr %5, align 8, !tbaa !13
  %7 = icmp eq i32 %6, 32
  br i1 %7, label %8, label %14

8:
  %9 = tail call noalias dereferenceable_or_null(528) ptr @malloc(i64 528)
  %10 = icmp eq ptr %9, null
  br i1 %10, label %11, label %12

11:
  tail call void @abort()
  unreachable

12:
  %13 = getelementptr inbounds i8, ptr %9, i64 8
  store i32 0, ptr %13, align 8, !tbaa !13
  store ptr %2, ptr %9, align 8, !tbaa !15
  store ptr %9, ptr %0, align 8, !tbaa !9
  br label %14

14:
  %15 = phi i32 [ 0, %12 ], [ %6, %4 ]
  %16 = phi ptr [ %9, %12 ], [ %2, %4 ]
  %17 = getelementptr inbounds i8, ptr %16, i64 16
  %18 = getelementptr inbounds i8, ptr %16, i64 8
  %19 = add nsw i32 %15, 1
  store i32 %19, ptr %18, align 8, !tbaa !13
  %20 = sext i32 %15 to i64
  %21 = getelementptr inbounds [16 x i8], ptr %17, i64 %20
  ret ptr %21
}

declare noalias ptr @malloc(i64)

declare void @abort()

define nonnull ptr @at(ptr %0, i32 %1) {
  br label %3

3:
  %4 = phi i32 [ %1, %2 ], [ %10, %3 ]
  %5 = phi ptr [ %0, %2 ], [ %6, %3 ]
  %6 = load ptr, ptr %5, align 8, !tbaa !16
  %7 = getelementptr inbounds i8, ptr %6, i64 8
  %8 = load i32, ptr %7, align 8, !tbaa !13
  %9 = icmp slt i32 %4, %8
  %10 = sub nsw i32 %4, %8
  br i1 %9, label %11, label %3

11:
  %12 = getelementptr inbounds i8, ptr %6, i64 16
  %13 = sext i32 %4 to i64
  %14 = getelementptr inbounds [16 x i8], ptr %12, i64 %13
  ret ptr %14
}

define void @erase(ptr %0, i32 %1) {
  %3 = tail call ptr @at(ptr %0, i32 %1)
  %4 = load ptr, ptr %0, align 8, !tbaa !9
  %5 = getelementptr inbounds i8, ptr %4, i64 16
  %6 = getelementptr inbounds i8, ptr %4, i64 8
  %7 = load i32, ptr %6, align 8, !tbaa !13
  %8 = add nsw i32 %7, -1
  store i32 %8, ptr %6, align 8, !tbaa !13
  %9 = sext i32 %8 to i64
  %10 = getelementptr inbounds [16 x i8], ptr %5, i64 %9
  tail call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 8 dereferenceable(16) %3, ptr nonnull align 8 dereferenceable(16) %10, i64 16, i1 false), !tbaa.struct !19
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias, ptr noalias, i64, i1 immarg)

; expect [--assume]: unknown-name
define nonnull ptr @use_add(ptr %0) {
  %2 = tail call ptr @add(ptr %0)
  ret ptr %2
}

!4 = !{!5, !6, i64 0}
!5 = !{!"__libc_errno", !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!10, !11, i64 0}
!10 = !{!"bag", !11, i64 0}
!11 = !{!"p1 _ZTS3blk", !12, i64 0}
!12 = !{!"any pointer", !7, i64 0}
!13 = !{!14, !6, i64 8}
!14 = !{!"blk", !11, i64 0, !6, i64 8, !7, i64 16}
!15 = !{!14, !11, i64 0}
!16 = !{!11, !11, i64 0}
!17 = distinct !{!17, !18}
!18 = !{!"llvm.loop.mustprogress"}
!19 = !{i64 0, i64 8, !20, i64 8, i64 8, !20}
!20 = !{!21, !21, i64 0}
!21 = !{!"long", !7, i64 0}
