<script>
  import { onMount, tick } from 'svelte';
  let count = $state(0);
  let text = $state('');
  const items = $derived(Array.from({ length: count }, (_, i) => i));
  $effect.pre(() => console.log('pre effect', count, text));
  $effect(() => console.log('effect', count, document.querySelector('ul').textContent));
  onMount(() => console.log('mounted'));
  async function click() {
    count += 2;
    console.log('handler', go.textContent);
    queueMicrotask(() => console.log('microtask', go.textContent));
    await tick();
    console.log('tick', go.textContent, getComputedStyle(go).color);
  }
</script>

<button id="go" class:on={count} onclick={click}>{count}</button>
<input id="field" bind:value={text}>
{#if count}<svg viewBox="0 0 1 1"><path d="M0 0" /></svg>{@html '<b>raw</b>'}{/if}
<ul>{#each items as item (item)}<li style:width="{item}px">{item}</li>{/each}</ul>

<style>
  .on { color: teal; }
</style>
