// How quads become three.js objects, and how those are shaded.

import * as THREE from "three";
import type { Square } from "../api";
import type { Meshes, Quads } from "./quads";

// Fog goes by distance and not by depth, so that the horizon stays hidden at the edges of the screen.
THREE.ShaderChunk.fog_vertex = `
  #ifdef USE_FOG
    vFogDepth = length(mvPosition.xyz);
  #endif`;

// Some haze starts close by, which sets each ridge off from the next.
THREE.ShaderChunk.fog_fragment = `
  #ifdef USE_FOG
    float away = fogDensity * vFogDepth;
    gl_FragColor.rgb = mix(gl_FragColor.rgb, fogColor, 1.0 - exp(-away * (0.85 + 0.65 * away)));
  #endif`;

const DECODE_COLOUR = `
  #include <color_vertex>
  vColor.rgb = pow(vColor.rgb, vec3(2.2));
  vInside = position - 0.5 * normal;`;

/** Each block is a little lighter or darker, for as long as it covers a few pixels. */
const ADD_GRAIN = `
  #include <color_fragment>
  float grain = fract(sin(dot(mod(floor(vInside), 32.0), vec3(12.9898, 78.233, 37.719))) * 43758.5453) - 0.5;
  diffuseColor.rgb *= 1.0 + 0.17 * grain * (1.0 - smoothstep(0.25, 0.9, length(fwidth(vInside))));`;

/** A liquid mirrors more of the sky at a flat angle. */
const ADD_SHEEN = `
  float sheen = pow(1.0 - abs(dot(normal, normalize(vViewPosition))), 5.0);
  outgoingLight = mix(outgoingLight, vec3(0.42, 0.6, 0.85), 0.55 * sheen);
  diffuseColor.a = mix(diffuseColor.a * 1.15, 0.85, sheen);
  #include <opaque_fragment>`;

function patched<Kind extends THREE.Material>(material: Kind, chunk: string, replacement: string): Kind {
  const declaration = "varying vec3 vInside;\n";
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = declaration + shader.vertexShader.replace("#include <color_vertex>", DECODE_COLOUR);
    shader.fragmentShader = declaration + shader.fragmentShader.replace(`#include <${chunk}>`, replacement);
  };
  material.customProgramCacheKey = () => chunk;
  return material;
}

const OPAQUE = patched(new THREE.MeshLambertMaterial({ vertexColors: true }), "color_fragment", ADD_GRAIN);
const CLEAR = patched(
  new THREE.MeshLambertMaterial({
    vertexColors: true,
    transparent: true,
    depthWrite: false,
    side: THREE.DoubleSide,
    forceSinglePass: true,
  }),
  "opaque_fragment",
  ADD_SHEEN,
);

function meshOf(quads: Quads, material: THREE.Material): THREE.Mesh {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(quads.positions, 3));
  geometry.setAttribute("normal", new THREE.BufferAttribute(quads.normals, 4, true));
  geometry.setAttribute("color", new THREE.BufferAttribute(quads.colours, 4, true));
  geometry.setIndex(new THREE.BufferAttribute(quads.indices, 1));
  const mesh = new THREE.Mesh(geometry, material);
  mesh.castShadow = material === OPAQUE;
  mesh.receiveShadow = true;
  return mesh;
}

export function objectOf(meshes: Meshes, square: Square): THREE.Group {
  const group = new THREE.Group();
  if (meshes.opaque.indices.length > 0) group.add(meshOf(meshes.opaque, OPAQUE));
  if (meshes.clear.indices.length > 0) group.add(meshOf(meshes.clear, CLEAR));
  group.position.set(square.x, square.y, 0);
  return group;
}

export function dispose(group: THREE.Group): void {
  group.removeFromParent();
  for (const mesh of group.children) (mesh as THREE.Mesh).geometry.dispose();
}
