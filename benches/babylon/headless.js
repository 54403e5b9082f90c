// A Babylon.js engine that draws into a texture instead of a canvas.

import { Logger } from "@babylonjs/core/Misc/logger.js";
import { openWebGpu } from "./dawn.js";

const ROW_ALIGNMENT = 256;

// A frame that lacks a pass must not be timed. One error may come as several messages.
function fail(message) {
    console.error(message);
    setImmediate(() => process.exit(1));
}

export async function openEngine(deviceName, [width, height]) {
    Logger.Error = fail;
    const gpu = openWebGpu(deviceName);
    Object.defineProperty(globalThis, "navigator", { value: { gpu, userAgent: "" }, configurable: true });
    const { WebGPUEngine } = await import("@babylonjs/core/Engines/webgpuEngine.js");
    await import("@babylonjs/core/Engines/WebGPU/Extensions/index.js");

    let device, texture;
    const context = {
        configure(settings) {
            device = settings.device;
            const usage = settings.usage | GPUTextureUsage.COPY_SRC;
            texture = device.createTexture({ size: [width, height], format: settings.format, usage });
        },
        getCurrentTexture: () => texture,
    };
    const ignore = () => {};
    const element = { style: {}, addEventListener: ignore, setAttribute: ignore };
    const canvas = { ...element, width, height, getContext: () => context };
    const settings = { antialias: false, swapChainFormat: "rgba8unorm", powerPreference: "high-performance" };
    const engine = new WebGPUEngine(canvas, settings);
    await engine.initAsync();
    device.addEventListener("uncapturederror", (event) => fail(event.error.message));

    // RGBA, top row first.
    async function readPicture() {
        const bytesPerRow = Math.ceil((4 * width) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
        const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
        const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
        const encoder = device.createCommandEncoder();
        encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
        device.queue.submit([encoder.finish()]);
        await buffer.mapAsync(GPUMapMode.READ);
        const bytes = Buffer.from(buffer.getMappedRange());
        const row = (_, y) => bytes.subarray(y * bytesPerRow, y * bytesPerRow + 4 * width);
        return Buffer.concat(Array.from({ length: height }, row));
    }

    return { engine, device, readPicture };
}
