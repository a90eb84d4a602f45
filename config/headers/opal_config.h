/* Stands for the header that Open MPI's configure wrote. It holds what is the same for every build
 * on Linux with gcc or clang; config/generate-headers puts the rest in opal_installed.h. */
#ifndef OPAL_CONFIG_H
#define OPAL_CONFIG_H

#include "opal_config_top.h"
#include "opal_installed.h"

/* The C library. */
#define HAVE_ARPA_INET_H 1
#define HAVE_ASPRINTF 1
#define HAVE_DECL_AF_INET6 1
#define HAVE_DECL_AF_UNSPEC 1
#define HAVE_DECL_PF_INET6 1
#define HAVE_DECL_PF_UNSPEC 1
#define HAVE_INTPTR_T 1
#define HAVE_INTTYPES_H 1
#define HAVE_NETINET_IN_H 1
#define HAVE_SNPRINTF 1
#define HAVE_SOCKLEN_T 1
#define HAVE_STRINGS_H 1
#define HAVE_STRUCT_SOCKADDR_IN 1
#define HAVE_STRUCT_SOCKADDR_IN6 1
#define HAVE_STRUCT_SOCKADDR_STORAGE 1
#define HAVE_SYS_PARAM_H 1
#define HAVE_SYS_SELECT_H 1
#define HAVE_SYS_SOCKET_H 1
#define HAVE_SYS_TIME_H 1
#define HAVE_SYS_TYPES_H 1
#define HAVE_SYS_UIO_H 1
#define HAVE_SYS_UN_H 1
#define HAVE_UINTPTR_T 1
#define HAVE_UNISTD_H 1
#define HAVE_UNIX_BYTESWAP 1
#define HAVE_VASPRINTF 1
#define HAVE_VSNPRINTF 1
#define OPAL_HAVE_BROKEN_QSORT 0

/* The compiler. */
#define HAVE_DECL___FUNC__ 1
#define HAVE_DOUBLE__COMPLEX 1
#define HAVE_FLOAT__COMPLEX 1
#define HAVE_LONG_DOUBLE 1
#define HAVE_LONG_DOUBLE__COMPLEX 1
#define HAVE_LONG_LONG 1
#define OPAL_C_GCC_INLINE_ASSEMBLY 1
#define OPAL_C_HAVE_BUILTIN_CLZ 1
#define OPAL_C_HAVE_BUILTIN_EXPECT 1
#define OPAL_C_HAVE_BUILTIN_PREFETCH 1
#define OPAL_C_HAVE__GENERIC 1
#define OPAL_C_HAVE__THREAD_LOCAL 1
#define OPAL_C_HAVE___THREAD 1
#define OPAL_HAVE_ATTRIBUTE_ALIGNED 1
#define OPAL_HAVE_ATTRIBUTE_ALWAYS_INLINE 1
#define OPAL_HAVE_ATTRIBUTE_COLD 1
#define OPAL_HAVE_ATTRIBUTE_CONST 1
#define OPAL_HAVE_ATTRIBUTE_CONSTRUCTOR 1
#define OPAL_HAVE_ATTRIBUTE_DESTRUCTOR 1
#define OPAL_HAVE_ATTRIBUTE_EXTENSION 1
#define OPAL_HAVE_ATTRIBUTE_FORMAT 1
#define OPAL_HAVE_ATTRIBUTE_FORMAT_FUNCPTR 1
#define OPAL_HAVE_ATTRIBUTE_HOT 1
#define OPAL_HAVE_ATTRIBUTE_MALLOC 1
#define OPAL_HAVE_ATTRIBUTE_MAY_ALIAS 1
#define OPAL_HAVE_ATTRIBUTE_NOINLINE 1
#define OPAL_HAVE_ATTRIBUTE_NONNULL 1
#define OPAL_HAVE_ATTRIBUTE_NORETURN 1
#define OPAL_HAVE_ATTRIBUTE_NORETURN_FUNCPTR 1
#define OPAL_HAVE_ATTRIBUTE_NO_INSTRUMENT_FUNCTION 1
#define OPAL_HAVE_ATTRIBUTE_OPTNONE 0
#define OPAL_HAVE_ATTRIBUTE_PACKED 1
#define OPAL_HAVE_ATTRIBUTE_PURE 1
#define OPAL_HAVE_ATTRIBUTE_SENTINEL 1
#define OPAL_HAVE_ATTRIBUTE_UNUSED 1
#define OPAL_HAVE_ATTRIBUTE_VISIBILITY 1
#define OPAL_HAVE_ATTRIBUTE_WARN_UNUSED_RESULT 1
#define OPAL_HAVE_ATTRIBUTE_WEAK_ALIAS 1

#define SIZEOF_CHAR 1
#define SIZEOF_DOUBLE __SIZEOF_DOUBLE__
#define SIZEOF_FLOAT __SIZEOF_FLOAT__
#define SIZEOF_INT __SIZEOF_INT__
#define SIZEOF_LONG __SIZEOF_LONG__
#define SIZEOF_LONG_DOUBLE __SIZEOF_LONG_DOUBLE__
#define SIZEOF_LONG_LONG __SIZEOF_LONG_LONG__
#define SIZEOF_SHORT __SIZEOF_SHORT__
#define SIZEOF_SIZE_T __SIZEOF_SIZE_T__
#define SIZEOF_SSIZE_T __SIZEOF_SIZE_T__
#define SIZEOF_VOID_P __SIZEOF_POINTER__
#define OPAL_ALIGNMENT_WCHAR __SIZEOF_WCHAR_T__
#ifdef __SIZEOF_INT128__
#define HAVE___INT128 1
#endif
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define WORDS_BIGENDIAN 1
#endif

/* The compiler's atomics work on the same words as whichever kind the library uses. */
#define OPAL_ASSEMBLY_ARCH OPAL_UNSUPPORTED
#define OPAL_ASSEMBLY_BUILTIN OPAL_BUILTIN_GCC
#define OPAL_USE_ASM_ATOMICS 0
#define OPAL_USE_C11_ATOMICS 0
#define OPAL_USE_GCC_BUILTIN_ATOMICS 1
#define OPAL_HAVE_GCC_BUILTIN_CSWAP_INT128 0

/* A library that calls a component directly still fills in its table of functions. */
#define MCA_ompi_pml_DIRECT_CALL 0
#define MCA_oshmem_memheap_DIRECT_CALL 0
#define MCA_oshmem_spml_DIRECT_CALL 0

#define MCA_event_IMPLEMENTATION_HEADER "opal/util/event.h"
#define MCA_hwloc_IMPLEMENTATION_HEADER <hwloc.h>
#define MCA_rte_IMPLEMENTATION_HEADER "ompi/mca/rte/orte/rte_orte.h"
#define MCA_threads_base_include_HEADER "opal/mca/threads/pthreads/threads_pthreads_threads.h"
#define MCA_threads_mutex_base_include_HEADER "opal/mca/threads/pthreads/threads_pthreads_mutex.h"
#define OMPI_RTE_ORTE 1

#define OPAL_COUNT_TYPE OMPI_MPI_COUNT_TYPE
#define OMPI_FORTRAN_HANDLE_MAX 2147483647
#define OPAL_CUDA_GDR_SUPPORT 0
#define OSHMEM_PARAM_CHECK 1

#include "opal_config_bottom.h"

#endif
