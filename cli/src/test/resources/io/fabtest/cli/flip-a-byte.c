/* Preloaded into a worker: damages one byte of its first large send, and chatters on stdout. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/socket.h>
#include <unistd.h>

ssize_t sendmsg(int socket, const struct msghdr *message, int flags)
{
	static int flipped;
	ssize_t (*real)(int, const struct msghdr *, int) = dlsym(RTLD_NEXT, "sendmsg");

	for (size_t i = 0; i < message->msg_iovlen && !flipped; i++) {
		if (message->msg_iov[i].iov_len >= 32768) {
			((char *) message->msg_iov[i].iov_base)[1000] ^= 0x10;
			flipped = write(1, "noise without a newline", 23);
		}
	}
	return real(socket, message, flags);
}
