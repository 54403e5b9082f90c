// WebGPU on Vulkan through Dawn. Run alone, it exits with 0 if Dawn accepts any device, and with 2 if none.

import { fileURLToPath } from "node:url";
import { create, globals } from "webgpu";

export function openWebGpu(deviceName) {
    Object.assign(globalThis, globals);
    // Babylon.js calls this method, which Dawn's sets of features lack.
    globals.GPUSupportedFeatures.prototype.forEach ??= function (visit) {
        [...this].forEach(visit);
    };
    return create(["backend=vulkan", ...(deviceName ? [`adapter=${deviceName}`] : [])]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
    const gpu = openWebGpu();
    const adapter = await gpu.requestAdapter().catch(() => null);
    process.exit(adapter ? 0 : 2);
}
