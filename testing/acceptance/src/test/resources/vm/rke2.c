// Stands in for the program of an RKE2 agent. It is compiled, because a script would not show in /proc/PID/exe, and could
// be overwritten while it runs. The compiler's arguments define VERSION, and START as HEALTHY, CRASHING or HANGING.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define BIN "/var/lib/rancher/rke2/bin/"

enum { HEALTHY, CRASHING, HANGING };

static void fatal(const char *message) {
  fprintf(stderr, "level=fatal msg=\"%s\"\n", message);
  exit(1);
}

// SIGUSR1 leaves an old error in the journal, as a long-running node has some.
static void log_old_error(int unused) {
  fputs("level=fatal msg=\"an error from before the upgrade\"\n", stderr);
}

static void spawn(char *const command[]) {
  if (fork() == 0) {
    unsetenv("NOTIFY_SOCKET");
    execv(command[0], command);
    fatal(command[0]);
  }
}

static void notify_systemd(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  strncpy(address.sun_path, getenv("NOTIFY_SOCKET"), sizeof address.sun_path - 1);
  sendto(socket(AF_UNIX, SOCK_DGRAM, 0), "READY=1", 7, 0, (struct sockaddr *)&address, sizeof address);
}

static void await(const char *condition) {
  while (system(condition) != 0) sleep(1);
}

int main(int count, char *arguments[]) {
  if (count != 2 || strcmp(arguments[1], "agent") != 0) {
    puts("rke2 version " VERSION " (0123abcd)");
    return 0;
  }
  fputs("level=info msg=\"Starting rke2 agent " VERSION " (0123abcd)\"\n", stderr);
  if (system("/etc/stand-ins/extract-runtime " VERSION) != 0) fatal("there is no runtime image for " VERSION);
  if (START == CRASHING) fatal("this release of the stand-in cannot start");
  while (START == HANGING) pause();

  spawn((char *[]){BIN "containerd", NULL});
  await("test -S /run/containerd/containerd.sock");
  spawn((char *[]){BIN "kubelet", "--version=" VERSION, "--config=/etc/kubernetes/kubelet.yaml",
                   "--kubeconfig=/etc/kubernetes/kubeconfig.yaml", "--node-ip=10.0.2.15", NULL});
  await("busybox wget -qO /dev/null http://127.0.0.1:10248/healthz 2>/dev/null");
  signal(SIGUSR1, log_old_error);
  notify_systemd();
  wait(NULL);
  fatal("containerd or the kubelet exited");
}
