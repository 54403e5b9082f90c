// Times Babylon.js's FluidRenderer at its defaults: `node fluid.js JOB.json`. benches/frames/fluid/babylon.rs writes
// the job, and reads the picture and the last line of output.

import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
// The index brings in every shader; the renderer alone would try to download some.
import "@babylonjs/core/Rendering/fluidRenderer/index.js";
import { Scene } from "@babylonjs/core/scene.js";
import { openEngine } from "./headless.js";

// Shaders compile in the background, so the warm-up pauses after each frame.
const WARM_UP_FRAMES = 10;
const PAUSE_MS = 100;
const END_OF_HEADER = "end_header\n";

// The bench's own PLY files hold nothing but positions.
function readPositions(path) {
    const bytes = readFileSync(path);
    const body = bytes.subarray(bytes.indexOf(END_OF_HEADER) + END_OF_HEADER.length);
    return new Float32Array(new Uint8Array(body).buffer);
}

function median(values) {
    const sorted = [...values].sort((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function createScene(engine, job) {
    const scene = new Scene(engine);
    scene.useRightHandedSystem = true;
    scene.clearColor = new Color4(job.background, job.background, job.background, 1);
    const camera = new FreeCamera("camera", Vector3.FromArray(job.eye), scene);
    camera.setTarget(Vector3.FromArray(job.target));
    camera.fov = job.fov;
    camera.minZ = job.near;
    camera.maxZ = 1e4 * job.near;
    return scene;
}

const job = JSON.parse(readFileSync(process.argv[2], "utf8"));
const poses = new Map([...new Set(job.frames)].map((path) => [path, readPositions(path)]));
const first = poses.get(job.frames[0]);
const count = first.length / 3;

const { engine, device, readPicture } = await openEngine(job.device, job.size);
const scene = createScene(engine, job);
const { object: fluid } = scene.enableFluidRenderer().addCustomParticles({ position: first }, count, false);
fluid.particleSize = 2 * job.drawnRadius;

async function timeFrame(positions) {
    const start = performance.now();
    fluid.vertexBuffers.position.update(positions);
    engine.beginFrame();
    scene.render();
    engine.endFrame();
    await device.queue.onSubmittedWorkDone();
    return performance.now() - start;
}

for (let frame = 0; frame < WARM_UP_FRAMES; frame++) {
    // One particle is enough to compile every shader; the last frames draw them all.
    fluid.setNumParticles(frame < WARM_UP_FRAMES - 2 ? 1 : count);
    await timeFrame(first);
    await sleep(PAUSE_MS);
}
const times = [];
for (const path of job.frames) {
    times.push(await timeFrame(poses.get(path)));
}

writeFileSync(job.picture, await readPicture());
const report = { device: device.adapterInfo.device, frame_ms: median(times) };
// Dawn keeps Node's event loop alive.
process.stdout.write(`${JSON.stringify(report)}\n`, () => process.exit(0));
