<template>
  <p>{{ total() }}</p>
</template>

<script lang="ts">
export const Row = memo(() => 1)

export function total() {
  return 1
}
</script>
