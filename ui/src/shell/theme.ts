/** The look of the component kit. Every colour of text has a contrast of 4.5 or more, in light and in dark. */

import { type CSSVariablesResolver, createTheme } from '@mantine/core';

const field = { inputWrapperOrder: ['label', 'input', 'error', 'description'] };

export const theme = createTheme({
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  fontFamilyMonospace: 'ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace',
  fontSizes: { xs: '0.75rem', sm: '0.84375rem', md: '0.9375rem' },
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.375rem', lineHeight: '1.35' }, h2: { fontSize: '0.9375rem', lineHeight: '1.4' } },
  },
  primaryColor: 'brand',
  primaryShade: 6,
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  // biome-ignore format: a row for each palette
  colors: {
    brand: ['#eef0ff', '#e0e4ff', '#c7cdfe', '#b4bcfd', '#a0a8fb', '#7c7ff3', '#4f46e5', '#4338ca', '#3730a3', '#2c2a7c'],
    red: ['#fef2f2', '#fee2e2', '#fecaca', '#fca5a5', '#f88a8a', '#ef4444', '#c92424', '#b01b1b', '#991b1b', '#7f1d1d'],
    dark: ['#e4e5ea', '#c3c5ce', '#a0a3b0', '#8b8e9c', '#33363f', '#292b33', '#1e2026', '#17181d', '#101115', '#0b0b0e'],
    gray: ['#f8f8fa', '#f1f2f5', '#e7e8ed', '#e2e3e9', '#cfd1da', '#a5a8b5', '#626675', '#474a57', '#31333d', '#1b1c22'],
  },
  components: {
    InputWrapper: { defaultProps: field, styles: { description: { marginTop: 5 } } },
    Modal: {
      defaultProps: {
        radius: 'md',
        closeButtonProps: { 'aria-label': 'Close' },
        overlayProps: { backgroundOpacity: 0.45 },
        transitionProps: { duration: 100 },
      },
      styles: { title: { fontWeight: 600, overflowWrap: 'anywhere' } },
    },
    Notification: { defaultProps: { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } } },
    Menu: { defaultProps: { shadow: 'md', position: 'bottom-end', withInitialFocusPlaceholder: false } },
    Button: { styles: { root: { fontWeight: 500 } } },
    Table: { defaultProps: { horizontalSpacing: 'md', verticalSpacing: 8 } },
    Text: { defaultProps: { size: 'sm' } },
    Anchor: { defaultProps: { inherit: true } },
    Tooltip: { defaultProps: { fz: 'xs', events: { hover: true, focus: true, touch: true } } },
  },
});

export const colorVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-text': '#1b1c22',
    '--mantine-color-placeholder': '#6f7382',
    '--page': '#f8f8fa',
    '--line': '#e2e3e9',
    '--sunken': '#f4f4f7',
    '--good-text': '#13703f',
    '--good': '#2fa468',
    '--bad-text': '#b91c1c',
    '--bad': '#e5484d',
    '--warn-text': '#8a5300',
    '--warn': '#eba521',
    '--busy-text': '#1d55c7',
    '--busy': '#4c86f5',
    '--quiet-text': '#565a68',
    '--quiet': '#b4b7c3',
    '--accent': '#6862ea',
  },
  dark: {
    '--mantine-color-error': '#f88a8a',
    '--page': '#101115',
    '--line': '#2a2c34',
    '--sunken': '#1e2026',
    '--good-text': '#66d39c',
    '--good': '#33a56d',
    '--bad-text': '#fb9a9a',
    '--bad': '#e5555a',
    '--warn-text': '#f2c066',
    '--warn': '#d99a26',
    '--busy-text': '#93b8fd',
    '--busy': '#4c86f5',
    '--quiet-text': '#b0b3bf',
    '--quiet': '#5b5f6d',
    '--accent': '#8184f4',
  },
});
