// A plugin for QEMU that counts instructions. At exit it writes a line for each block of code that it has seen:
// how many of its instructions were executed, its address and its function. Its one argument is out=FILE.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Distributions do not ship QEMU's header.
size_t qemu_plugin_tb_n_insns(const void *tb);
uint64_t qemu_plugin_tb_vaddr(const void *tb);
void *qemu_plugin_tb_get_insn(const void *tb, size_t i);
const char *qemu_plugin_insn_symbol(const void *insn);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*call)(uint64_t id, void *tb));
void qemu_plugin_register_vcpu_tb_exec_cb(void *tb, void (*call)(unsigned cpu, void *data), int flags, void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*call)(uint64_t id, void *data), void *data);

int qemu_plugin_version = API_VERSION;

struct block {
	uint64_t executed, instructions, address;
	const char *function;
	struct block *next;
};

static struct block *blocks; // QEMU translates under a lock.

static void executing(unsigned cpu, void *data) {
	struct block *b = data;
	b->executed += b->instructions; // One thread runs the kernels.
}

static void translated(uint64_t id, void *tb) {
	const char *function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(tb, 0));
	struct block *b = malloc(sizeof *b);
	*b = (struct block){0, qemu_plugin_tb_n_insns(tb), qemu_plugin_tb_vaddr(tb), function ? function : "?", blocks};
	blocks = b;
	qemu_plugin_register_vcpu_tb_exec_cb(tb, executing, 0, b);
}

static void exiting(uint64_t id, void *out) {
	for (struct block *b = blocks; b; b = b->next) {
		fprintf(out, "%" PRIu64 " %" PRIx64 " %s\n", b->executed, b->address, b->function);
	}
	fclose(out);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
	FILE *out = argc == 1 ? fopen(argv[0] + strlen("out="), "w") : NULL;
	if (!out) {
		return 1;
	}
	qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
	qemu_plugin_register_atexit_cb(id, exiting, out);
	return 0;
}
