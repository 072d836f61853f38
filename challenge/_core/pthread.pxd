# POSIX threads, which Cython's own declarations lack.

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    int pthread_create(
        pthread_t *thread, const void *attributes, void *(*run)(void *) noexcept nogil, void *data
    )
    int pthread_join(pthread_t thread, void **result)
