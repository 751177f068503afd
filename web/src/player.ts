import { Midi } from "@tonejs/midi";
import { getTransport, Limiter, PolySynth, setContext, Synth } from "tone";

let synth: PolySynth | undefined;

export function stop(): void {
  getTransport().stop().cancel();
  synth?.releaseAll();
}

export function setSpeed(factor: number): void {
  getTransport().bpm.value = 60 * factor; // A beat of the transport is a second of the file.
}

export function play(audio: AudioContext, midi: Uint8Array, speed: number, done: () => void): void {
  if (!synth) setContext(audio, true);
  stop();
  setSpeed(speed);
  const voice = (synth ??= new PolySynth(Synth, {
    volume: -14,
    oscillator: { type: "triangle8" },
    envelope: { attack: 0.005, decay: 0.6, sustain: 0.25, release: 0.15 },
  }).connect(new Limiter(-2).toDestination()));
  voice.maxPolyphony = 64;
  const transport = getTransport();
  const ticks = (seconds: number): string => `${Math.max(1, Math.round(seconds * transport.PPQ))}i`;
  const file = new Midi(midi);
  for (const { name, time, duration, velocity } of file.tracks.flatMap((track) => track.notes))
    transport.schedule((now) => voice.triggerAttackRelease(name, ticks(duration), now, velocity), ticks(time));
  transport.schedule(done, ticks(file.duration + 0.3));
  transport.start("+0.1");
}
