// Stands in for NVIDIA's driver on a machine whose one GPU is listed and cannot be used. The file
// in $STUB_CUDA_LOG gets a line when a process starts CUDA, and another if it forks afterwards.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kOk = 0, kNotInitialized = 3, kNoDevice = 100 };

static int has_started;

static void Note(const char* event) {
  FILE* log = fopen(getenv("STUB_CUDA_LOG"), "a");
  fprintf(log, "%s\n", event);
  fclose(log);
}

static void NoteFork(void) { Note("fork"); }

static int Refuse(void) { return has_started ? kNoDevice : kNotInitialized; }

int cuInit(unsigned flags) {
  if (!has_started) {
    has_started = 1;
    Note("start");
    pthread_atfork(NoteFork, NULL, NULL);
  }
  return kNoDevice;
}

int cuDeviceGetCount(int* count) { return Refuse(); }

int cuDriverGetVersion(int* version) {
  *version = 99000;
  return kOk;
}

// How CUDA's runtime finds every other function.
int cuGetProcAddress_v2(const char* name, void** found, int version, long flags, int* status) {
  *found = Refuse;
  if (strcmp(name, "cuInit") == 0) *found = cuInit;
  if (strcmp(name, "cuDriverGetVersion") == 0) *found = cuDriverGetVersion;
  if (strcmp(name, "cuGetProcAddress") == 0) *found = cuGetProcAddress_v2;
  if (status != NULL) *status = kOk;
  return kOk;
}

int nvmlInit(void) { return kOk; }

int nvmlInit_v2(void) { return kOk; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = 1;
  return kOk;
}
