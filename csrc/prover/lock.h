/* A lock for work that takes well under a microsecond. It costs nothing unless it is shared. */
#ifndef TTT_PROVER_LOCK_H
#define TTT_PROVER_LOCK_H

#include <stdbool.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
typedef SRWLOCK Mutex;
static inline void mutex_init(Mutex *mutex) { InitializeSRWLock(mutex); }
static inline bool mutex_try(Mutex *mutex) { return TryAcquireSRWLockExclusive(mutex); }
static inline void mutex_wait(Mutex *mutex) { AcquireSRWLockExclusive(mutex); }
static inline void mutex_release(Mutex *mutex) { ReleaseSRWLockExclusive(mutex); }
#else
#include <pthread.h>
typedef pthread_mutex_t Mutex;
static inline void mutex_init(Mutex *mutex) { *mutex = (Mutex)PTHREAD_MUTEX_INITIALIZER; }
static inline bool mutex_try(Mutex *mutex) { return !pthread_mutex_trylock(mutex); }
static inline void mutex_wait(Mutex *mutex) { pthread_mutex_lock(mutex); }
static inline void mutex_release(Mutex *mutex) { pthread_mutex_unlock(mutex); }
#endif

typedef struct {
    Mutex mutex;
    bool is_shared;
} Lock;

static inline void lock_init(Lock *lock, bool is_shared) {
    mutex_init(&lock->mutex);
    lock->is_shared = is_shared;
}

/* Going to sleep takes far longer than the holder will, so it tries for a while first. */
static inline void lock_acquire(Lock *lock) {
    if (!lock->is_shared)
        return;
    for (int tries = 0; tries < 1000; tries++)
        if (mutex_try(&lock->mutex))
            return;
    mutex_wait(&lock->mutex);
}

static inline void lock_release(Lock *lock) {
    if (lock->is_shared)
        mutex_release(&lock->mutex);
}

#endif
