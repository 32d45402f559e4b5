package dev.kvetch.model.metric;

/** The error codes of NVIDIA's driver. */
public final class Xid {
    private Xid() {}

    public static String describe(int code) {
        String meaning = switch (code) {
            case 13 -> "engine exception; usually the workload";
            case 31 -> "memory page fault; usually the workload";
            case 43 -> "processing stopped; usually the workload";
            case 45 -> "clean-up after an earlier error";
            case 48 -> "double-bit ECC error; reset or replace the GPU";
            case 62 -> "microcontroller halted; reset the GPU";
            case 63 -> "a memory row was remapped";
            case 64 -> "a memory row could not be remapped; reset or replace the GPU";
            case 74 -> "NVLink error; reset the GPU";
            case 79 -> "the GPU fell off the bus; reboot the host";
            case 92 -> "many single-bit ECC errors";
            case 94 -> "contained ECC error; restart the workload";
            case 95, 140 -> "unrecovered ECC error; reset or replace the GPU";
            case 109 -> "context switch timed out; restart the workload";
            case 119, 120 -> "the GPU's system processor failed; reset the GPU";
            default -> code >= 144 && code <= 150 ? "NVLink fault" : "see NVIDIA's XID catalogue";
        };
        return "XID " + code + ": " + meaning;
    }
}
